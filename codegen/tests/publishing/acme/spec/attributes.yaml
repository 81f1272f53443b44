- name: acme.account.id
  type: string
  description: The account that pays.
  pii: false
- name: acme.cardholder
  type: string
  description: The name on the <card>.
  pii: true
