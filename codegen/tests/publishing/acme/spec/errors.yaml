- code: ACME-PAY-402
  status: 402
  title: Insufficient funds
  area: PAY
  detail_hint: The account's balance does not cover this payment.
  guidance: |
    The ledger refused the debit because the **available** balance, after holds, is below the amount.

    - Ask the customer to top up, then send the payment again with a new idempotency key.
    - A card that its issuer refused is ACME-CARD-402, not this code.

    See the [ledger guide](https://docs.acme.example/ledger).
  members:
    - name: balance
      type: integer
      required: true
      description: The available balance, in minor units.
    - name: accounts
      type: string[]
      required: false
      description: Other accounts that could cover the payment.
    - name: overdraft_rate
      type: number
      required: false
      description: The yearly rate of the overdraft on offer.
    - name: from
      type: boolean
      required: false
      description: Whether it is the sender who is short. A keyword in Python; "*/" ends a comment in TypeScript.

- code: ACME-PAY-410
  status: 402
  title: Payment declined
  area: PAY
  detail_hint: The payment was declined.
  guidance: This code did not say why the payment had been declined.
  retired: 1.0.0
  replaced_by: ACME-PAY-402

- code: ACME-CARD-402
  status: 402
  title: Card declined
  area: CARD
  detail_hint: The card's issuer declined the payment.
  guidance: The acquirer passed on a refusal. Never retry a refusal without the cardholder's consent.

- code: ACME-AUTH-401
  status: 401
  title: Session expired
  area: AUTH
  detail_hint: Sign in again.
  guidance: Sessions last twelve hours. This code has the same area and digits as an included one.

- code: ACME-TEXT-503
  status: 503
  title: "<img src=x onerror=alert(1)> \"quoted\" \\ */ {{ 7 * 7 }} `tick` ${x} é 😀"
  area: TEXT
  detail_hint: "</script><script>alert(2)</script> ''' \"\"\" \\N{x} %s"
  retryable: true
  guidance: |
    # A heading

    <script>alert(3)</script>

    Inline <b onmouseover="alert(4)">markup</b>, [a script link](javascript:alert(5)), <JaVaScRiPt:alert(6)>,
    [a hidden one](java&#9;script:alert(7)), [data](data:text/html,x) and ![a picture](https://elsewhere.example/a.png).

    ```html
    <tenant> ACME-PAY-402
    ```
