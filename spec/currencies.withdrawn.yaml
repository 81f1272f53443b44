# Currencies that List One once accepted, each with its last exponent. Written by `cargo xtask transcribe`.
- code: ANG
  numeric: '532'
  name: "Netherlands Antillean Guilder"
  minor_units: 2
  last_listed: "2024-06-25"
- code: BGN
  numeric: '975'
  name: "Bulgarian Lev"
  minor_units: 2
  last_listed: "2025-05-12"
- code: BYR
  numeric: '974'
  name: "Belarussian Ruble"
  minor_units: 0
  last_listed: "2014-03-28"
- code: CUC
  numeric: '931'
  name: "Peso Convertible"
  minor_units: 2
  last_listed: "2024-06-25"
- code: HRK
  numeric: '191'
  name: "Kuna"
  minor_units: 2
  last_listed: "2022-04-01"
- code: LTL
  numeric: '440'
  name: "Lithuanian Litas"
  minor_units: 2
  last_listed: "2014-03-28"
- code: MRO
  numeric: '478'
  name: "Ouguiya"
  minor_units: 2
  last_listed: "2014-03-28"
- code: SLL
  numeric: '694'
  name: "Leone"
  minor_units: 2
  last_listed: "2022-04-01"
- code: STD
  numeric: '678'
  name: "Dobra"
  minor_units: 2
  last_listed: "2014-03-28"
- code: VEF
  numeric: '937'
  name: "Bolivar"
  minor_units: 2
  last_listed: "2014-03-28"
- code: ZWL
  numeric: '932'
  name: "Zimbabwe Dollar"
  minor_units: 2
  last_listed: "2024-06-25"
