# The edition that the currency registry derives from. Written by `cargo xtask transcribe`.
# The file itself is not kept here: its terms do not clearly allow redistribution (heph-spec 3.3).
standard: "ISO 4217 List One"
publisher: "SIX Group"
url: "https://www.six-group.com/dam/download/financial-information/data-center/iso-currrency/lists/list-one.xml"
published: "2026-01-01"
sha256: "838dfb991648cf36df939edd5fe3811737962b75a32252847d239cedd1e291c9"
bytes: 47463
amendment: "180"
mirror: "iso4217==1.16.20260101"
registry_sha256: "2b2d9bac3c426f1fa37632cb4a9260092249a9b33176a64f5e8d8bae310446d6"
