- code: SHOP-NF-404
  replaces: HEPH-NF-404
  status: 404
  title: Nothing here
  area: NF
  detail_hint: Check the address.
  guidance: No route matched.
