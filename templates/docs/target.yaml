# A Markdown page for each code and each event type, and one each for currencies and attributes.
files:
  - template: index.md.jinja
    path: README.md
    with:
      included: errors | selectattr("is_included") | map(attribute="link") | list
      has_currencies: currencies or rejected_currencies
      has_attributes: attributes
      has_events: events
  - template: error.md.jinja
    path: "errors/{{ error.page }}.md"
    each: errors
    when: not error.is_included
    snippets: true
    with:
      replacement: error.replacement
      related: error.related
      example: error.example_response
      samples: error.members | map(attribute="example") | list
  - { template: alias.md.jinja, path: "errors/{{ alias.page }}.md", each: aliases, when: not alias.is_included }
  - template: currencies.md.jinja
    path: currencies.md
    when: currencies or rejected_currencies
    with: { accepted: currencies, rejected: rejected_currencies, withdrawn: withdrawn_currencies, pin: currency_source }
  - { template: attributes.md.jinja, path: attributes.md, when: attributes }
  - { template: events/index.md.jinja, path: events/README.md, when: events }
  - { template: events/type.md.jinja, path: "events/{{ event.name }}.md", each: events }
