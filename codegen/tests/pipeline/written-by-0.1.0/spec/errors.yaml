- code: ACME-PAY-402
  status: 402
  title: Declined
  area: PAY
  detail_hint: Pay.
  guidance: Ask the bank.
