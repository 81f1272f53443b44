- code: ACME-PAY-402
  status: 402
  title: Declined
  area: PAY
  detail_hint: Try another card.
  guidance: Ask the bank.
  retryable: true
  members:
    - { name: limits, type: "int[]", required: true, description: The limits. }
    - { name: rate, type: double, description: The rate. }
- code: ACME-OLD-410
  status: 410
  title: Gone
  area: OLD
  detail_hint: This is gone.
  guidance: Stop sending it.
  retired: 1.0.0
  replaced_by: HEPH-NF-404
