# ISO 4217 List One. Written by `cargo xtask transcribe`: do not edit.
- code: AED
  numeric: '784'
  name: "UAE Dirham"
  minor_units: 2
- code: AFN
  numeric: '971'
  name: "Afghani"
  minor_units: 2
- code: ALL
  numeric: '008'
  name: "Lek"
  minor_units: 2
- code: AMD
  numeric: '051'
  name: "Armenian Dram"
  minor_units: 2
- code: AOA
  numeric: '973'
  name: "Kwanza"
  minor_units: 2
- code: ARS
  numeric: '032'
  name: "Argentine Peso"
  minor_units: 2
- code: AUD
  numeric: '036'
  name: "Australian Dollar"
  minor_units: 2
- code: AWG
  numeric: '533'
  name: "Aruban Florin"
  minor_units: 2
- code: AZN
  numeric: '944'
  name: "Azerbaijan Manat"
  minor_units: 2
- code: BAM
  numeric: '977'
  name: "Convertible Mark"
  minor_units: 2
- code: BBD
  numeric: '052'
  name: "Barbados Dollar"
  minor_units: 2
- code: BDT
  numeric: '050'
  name: "Taka"
  minor_units: 2
- code: BHD
  numeric: '048'
  name: "Bahraini Dinar"
  minor_units: 3
- code: BIF
  numeric: '108'
  name: "Burundi Franc"
  minor_units: 0
- code: BMD
  numeric: '060'
  name: "Bermudian Dollar"
  minor_units: 2
- code: BND
  numeric: '096'
  name: "Brunei Dollar"
  minor_units: 2
- code: BOB
  numeric: '068'
  name: "Boliviano"
  minor_units: 2
- code: BOV
  numeric: '984'
  name: "Mvdol"
  minor_units: 2
- code: BRL
  numeric: '986'
  name: "Brazilian Real"
  minor_units: 2
- code: BSD
  numeric: '044'
  name: "Bahamian Dollar"
  minor_units: 2
- code: BTN
  numeric: '064'
  name: "Ngultrum"
  minor_units: 2
- code: BWP
  numeric: '072'
  name: "Pula"
  minor_units: 2
- code: BYN
  numeric: '933'
  name: "Belarusian Ruble"
  minor_units: 2
- code: BZD
  numeric: '084'
  name: "Belize Dollar"
  minor_units: 2
- code: CAD
  numeric: '124'
  name: "Canadian Dollar"
  minor_units: 2
- code: CDF
  numeric: '976'
  name: "Congolese Franc"
  minor_units: 2
- code: CHE
  numeric: '947'
  name: "WIR Euro"
  minor_units: 2
- code: CHF
  numeric: '756'
  name: "Swiss Franc"
  minor_units: 2
- code: CHW
  numeric: '948'
  name: "WIR Franc"
  minor_units: 2
- code: CLF
  numeric: '990'
  name: "Unidad de Fomento"
  minor_units: 4
- code: CLP
  numeric: '152'
  name: "Chilean Peso"
  minor_units: 0
- code: CNY
  numeric: '156'
  name: "Yuan Renminbi"
  minor_units: 2
- code: COP
  numeric: '170'
  name: "Colombian Peso"
  minor_units: 2
- code: COU
  numeric: '970'
  name: "Unidad de Valor Real"
  minor_units: 2
- code: CRC
  numeric: '188'
  name: "Costa Rican Colon"
  minor_units: 2
- code: CUP
  numeric: '192'
  name: "Cuban Peso"
  minor_units: 2
- code: CVE
  numeric: '132'
  name: "Cabo Verde Escudo"
  minor_units: 2
- code: CZK
  numeric: '203'
  name: "Czech Koruna"
  minor_units: 2
- code: DJF
  numeric: '262'
  name: "Djibouti Franc"
  minor_units: 0
- code: DKK
  numeric: '208'
  name: "Danish Krone"
  minor_units: 2
- code: DOP
  numeric: '214'
  name: "Dominican Peso"
  minor_units: 2
- code: DZD
  numeric: '012'
  name: "Algerian Dinar"
  minor_units: 2
- code: EGP
  numeric: '818'
  name: "Egyptian Pound"
  minor_units: 2
- code: ERN
  numeric: '232'
  name: "Nakfa"
  minor_units: 2
- code: ETB
  numeric: '230'
  name: "Ethiopian Birr"
  minor_units: 2
- code: EUR
  numeric: '978'
  name: "Euro"
  minor_units: 2
- code: FJD
  numeric: '242'
  name: "Fiji Dollar"
  minor_units: 2
- code: FKP
  numeric: '238'
  name: "Falkland Islands Pound"
  minor_units: 2
- code: GBP
  numeric: '826'
  name: "Pound Sterling"
  minor_units: 2
- code: GEL
  numeric: '981'
  name: "Lari"
  minor_units: 2
- code: GHS
  numeric: '936'
  name: "Ghana Cedi"
  minor_units: 2
- code: GIP
  numeric: '292'
  name: "Gibraltar Pound"
  minor_units: 2
- code: GMD
  numeric: '270'
  name: "Dalasi"
  minor_units: 2
- code: GNF
  numeric: '324'
  name: "Guinean Franc"
  minor_units: 0
- code: GTQ
  numeric: '320'
  name: "Quetzal"
  minor_units: 2
- code: GYD
  numeric: '328'
  name: "Guyana Dollar"
  minor_units: 2
- code: HKD
  numeric: '344'
  name: "Hong Kong Dollar"
  minor_units: 2
- code: HNL
  numeric: '340'
  name: "Lempira"
  minor_units: 2
- code: HTG
  numeric: '332'
  name: "Gourde"
  minor_units: 2
- code: HUF
  numeric: '348'
  name: "Forint"
  minor_units: 2
- code: IDR
  numeric: '360'
  name: "Rupiah"
  minor_units: 2
- code: ILS
  numeric: '376'
  name: "New Israeli Sheqel"
  minor_units: 2
- code: INR
  numeric: '356'
  name: "Indian Rupee"
  minor_units: 2
- code: IQD
  numeric: '368'
  name: "Iraqi Dinar"
  minor_units: 3
- code: IRR
  numeric: '364'
  name: "Iranian Rial"
  minor_units: 2
- code: ISK
  numeric: '352'
  name: "Iceland Krona"
  minor_units: 0
- code: JMD
  numeric: '388'
  name: "Jamaican Dollar"
  minor_units: 2
- code: JOD
  numeric: '400'
  name: "Jordanian Dinar"
  minor_units: 3
- code: JPY
  numeric: '392'
  name: "Yen"
  minor_units: 0
- code: KES
  numeric: '404'
  name: "Kenyan Shilling"
  minor_units: 2
- code: KGS
  numeric: '417'
  name: "Som"
  minor_units: 2
- code: KHR
  numeric: '116'
  name: "Riel"
  minor_units: 2
- code: KMF
  numeric: '174'
  name: "Comorian Franc"
  minor_units: 0
- code: KPW
  numeric: '408'
  name: "North Korean Won"
  minor_units: 2
- code: KRW
  numeric: '410'
  name: "Won"
  minor_units: 0
- code: KWD
  numeric: '414'
  name: "Kuwaiti Dinar"
  minor_units: 3
- code: KYD
  numeric: '136'
  name: "Cayman Islands Dollar"
  minor_units: 2
- code: KZT
  numeric: '398'
  name: "Tenge"
  minor_units: 2
- code: LAK
  numeric: '418'
  name: "Lao Kip"
  minor_units: 2
- code: LBP
  numeric: '422'
  name: "Lebanese Pound"
  minor_units: 2
- code: LKR
  numeric: '144'
  name: "Sri Lanka Rupee"
  minor_units: 2
- code: LRD
  numeric: '430'
  name: "Liberian Dollar"
  minor_units: 2
- code: LSL
  numeric: '426'
  name: "Loti"
  minor_units: 2
- code: LYD
  numeric: '434'
  name: "Libyan Dinar"
  minor_units: 3
- code: MAD
  numeric: '504'
  name: "Moroccan Dirham"
  minor_units: 2
- code: MDL
  numeric: '498'
  name: "Moldovan Leu"
  minor_units: 2
- code: MGA
  numeric: '969'
  name: "Malagasy Ariary"
  minor_units: 2
- code: MKD
  numeric: '807'
  name: "Denar"
  minor_units: 2
- code: MMK
  numeric: '104'
  name: "Kyat"
  minor_units: 2
- code: MNT
  numeric: '496'
  name: "Tugrik"
  minor_units: 2
- code: MOP
  numeric: '446'
  name: "Pataca"
  minor_units: 2
- code: MRU
  numeric: '929'
  name: "Ouguiya"
  minor_units: 2
- code: MUR
  numeric: '480'
  name: "Mauritius Rupee"
  minor_units: 2
- code: MVR
  numeric: '462'
  name: "Rufiyaa"
  minor_units: 2
- code: MWK
  numeric: '454'
  name: "Malawi Kwacha"
  minor_units: 2
- code: MXN
  numeric: '484'
  name: "Mexican Peso"
  minor_units: 2
- code: MXV
  numeric: '979'
  name: "Mexican Unidad de Inversion (UDI)"
  minor_units: 2
- code: MYR
  numeric: '458'
  name: "Malaysian Ringgit"
  minor_units: 2
- code: MZN
  numeric: '943'
  name: "Mozambique Metical"
  minor_units: 2
- code: NAD
  numeric: '516'
  name: "Namibia Dollar"
  minor_units: 2
- code: NGN
  numeric: '566'
  name: "Naira"
  minor_units: 2
- code: NIO
  numeric: '558'
  name: "Cordoba Oro"
  minor_units: 2
- code: NOK
  numeric: '578'
  name: "Norwegian Krone"
  minor_units: 2
- code: NPR
  numeric: '524'
  name: "Nepalese Rupee"
  minor_units: 2
- code: NZD
  numeric: '554'
  name: "New Zealand Dollar"
  minor_units: 2
- code: OMR
  numeric: '512'
  name: "Rial Omani"
  minor_units: 3
- code: PAB
  numeric: '590'
  name: "Balboa"
  minor_units: 2
- code: PEN
  numeric: '604'
  name: "Sol"
  minor_units: 2
- code: PGK
  numeric: '598'
  name: "Kina"
  minor_units: 2
- code: PHP
  numeric: '608'
  name: "Philippine Peso"
  minor_units: 2
- code: PKR
  numeric: '586'
  name: "Pakistan Rupee"
  minor_units: 2
- code: PLN
  numeric: '985'
  name: "Zloty"
  minor_units: 2
- code: PYG
  numeric: '600'
  name: "Guarani"
  minor_units: 0
- code: QAR
  numeric: '634'
  name: "Qatari Rial"
  minor_units: 2
- code: RON
  numeric: '946'
  name: "Romanian Leu"
  minor_units: 2
- code: RSD
  numeric: '941'
  name: "Serbian Dinar"
  minor_units: 2
- code: RUB
  numeric: '643'
  name: "Russian Ruble"
  minor_units: 2
- code: RWF
  numeric: '646'
  name: "Rwanda Franc"
  minor_units: 0
- code: SAR
  numeric: '682'
  name: "Saudi Riyal"
  minor_units: 2
- code: SBD
  numeric: '090'
  name: "Solomon Islands Dollar"
  minor_units: 2
- code: SCR
  numeric: '690'
  name: "Seychelles Rupee"
  minor_units: 2
- code: SDG
  numeric: '938'
  name: "Sudanese Pound"
  minor_units: 2
- code: SEK
  numeric: '752'
  name: "Swedish Krona"
  minor_units: 2
- code: SGD
  numeric: '702'
  name: "Singapore Dollar"
  minor_units: 2
- code: SHP
  numeric: '654'
  name: "Saint Helena Pound"
  minor_units: 2
- code: SLE
  numeric: '925'
  name: "Leone"
  minor_units: 2
- code: SOS
  numeric: '706'
  name: "Somali Shilling"
  minor_units: 2
- code: SRD
  numeric: '968'
  name: "Surinam Dollar"
  minor_units: 2
- code: SSP
  numeric: '728'
  name: "South Sudanese Pound"
  minor_units: 2
- code: STN
  numeric: '930'
  name: "Dobra"
  minor_units: 2
- code: SVC
  numeric: '222'
  name: "El Salvador Colon"
  minor_units: 2
- code: SYP
  numeric: '760'
  name: "Syrian Pound"
  minor_units: 2
- code: SZL
  numeric: '748'
  name: "Lilangeni"
  minor_units: 2
- code: THB
  numeric: '764'
  name: "Baht"
  minor_units: 2
- code: TJS
  numeric: '972'
  name: "Somoni"
  minor_units: 2
- code: TMT
  numeric: '934'
  name: "Turkmenistan New Manat"
  minor_units: 2
- code: TND
  numeric: '788'
  name: "Tunisian Dinar"
  minor_units: 3
- code: TOP
  numeric: '776'
  name: "Pa’anga"
  minor_units: 2
- code: TRY
  numeric: '949'
  name: "Turkish Lira"
  minor_units: 2
- code: TTD
  numeric: '780'
  name: "Trinidad and Tobago Dollar"
  minor_units: 2
- code: TWD
  numeric: '901'
  name: "New Taiwan Dollar"
  minor_units: 2
- code: TZS
  numeric: '834'
  name: "Tanzanian Shilling"
  minor_units: 2
- code: UAH
  numeric: '980'
  name: "Hryvnia"
  minor_units: 2
- code: UGX
  numeric: '800'
  name: "Uganda Shilling"
  minor_units: 0
- code: USD
  numeric: '840'
  name: "US Dollar"
  minor_units: 2
- code: USN
  numeric: '997'
  name: "US Dollar (Next day)"
  minor_units: 2
- code: UYI
  numeric: '940'
  name: "Uruguay Peso en Unidades Indexadas (UI)"
  minor_units: 0
- code: UYU
  numeric: '858'
  name: "Peso Uruguayo"
  minor_units: 2
- code: UYW
  numeric: '927'
  name: "Unidad Previsional"
  minor_units: 4
- code: UZS
  numeric: '860'
  name: "Uzbekistan Sum"
  minor_units: 2
- code: VED
  numeric: '926'
  name: "Bolívar Soberano"
  minor_units: 2
- code: VES
  numeric: '928'
  name: "Bolívar Soberano"
  minor_units: 2
- code: VND
  numeric: '704'
  name: "Dong"
  minor_units: 0
- code: VUV
  numeric: '548'
  name: "Vatu"
  minor_units: 0
- code: WST
  numeric: '882'
  name: "Tala"
  minor_units: 2
- code: XAD
  numeric: '396'
  name: "Arab Accounting Dinar"
  minor_units: 2
- code: XAF
  numeric: '950'
  name: "CFA Franc BEAC"
  minor_units: 0
- code: XAG
  numeric: '961'
  name: "Silver"
  minor_units: 'N.A.'
- code: XAU
  numeric: '959'
  name: "Gold"
  minor_units: 'N.A.'
- code: XBA
  numeric: '955'
  name: "Bond Markets Unit European Composite Unit (EURCO)"
  minor_units: 'N.A.'
- code: XBB
  numeric: '956'
  name: "Bond Markets Unit European Monetary Unit (E.M.U.-6)"
  minor_units: 'N.A.'
- code: XBC
  numeric: '957'
  name: "Bond Markets Unit European Unit of Account 9 (E.U.A.-9)"
  minor_units: 'N.A.'
- code: XBD
  numeric: '958'
  name: "Bond Markets Unit European Unit of Account 17 (E.U.A.-17)"
  minor_units: 'N.A.'
- code: XCD
  numeric: '951'
  name: "East Caribbean Dollar"
  minor_units: 2
- code: XCG
  numeric: '532'
  name: "Caribbean Guilder"
  minor_units: 2
- code: XDR
  numeric: '960'
  name: "SDR (Special Drawing Right)"
  minor_units: 'N.A.'
- code: XOF
  numeric: '952'
  name: "CFA Franc BCEAO"
  minor_units: 0
- code: XPD
  numeric: '964'
  name: "Palladium"
  minor_units: 'N.A.'
- code: XPF
  numeric: '953'
  name: "CFP Franc"
  minor_units: 0
- code: XPT
  numeric: '962'
  name: "Platinum"
  minor_units: 'N.A.'
- code: XSU
  numeric: '994'
  name: "Sucre"
  minor_units: 'N.A.'
- code: XTS
  numeric: '963'
  name: "Codes specifically reserved for testing purposes"
  minor_units: 'N.A.'
- code: XUA
  numeric: '965'
  name: "ADB Unit of Account"
  minor_units: 'N.A.'
- code: XXX
  numeric: '999'
  name: "The codes assigned for transactions where no currency is involved"
  minor_units: 'N.A.'
- code: YER
  numeric: '886'
  name: "Yemeni Rial"
  minor_units: 2
- code: ZAR
  numeric: '710'
  name: "Rand"
  minor_units: 2
- code: ZMW
  numeric: '967'
  name: "Zambian Kwacha"
  minor_units: 2
- code: ZWG
  numeric: '924'
  name: "Zimbabwe Gold"
  minor_units: 2
