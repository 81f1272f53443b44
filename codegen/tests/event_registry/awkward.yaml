  # Continues the `events` of another registry: keywords as names, every built-in type, and prose that looks like code.
  type.match.used:
    description: |
      Holds <tenant>, [0], a "quote", a \backslash and */.

          an_indented_block();

      ```
      panic!("never a doctest");
      ```
    data:
      type: { values: [none, some, err, all], description: "Either | or." }
      gen?: { type: boolean, description: A keyword of one edition. }
      async?: { type: count, description: Another. }
      check: { type: ratio, nullable: true, description: Named as a method is. }
      data: { type: date, nullable: true, description: Named as a binding is. }
      end?: { type: date, after: data, description: Likewise. }
      crate_id: { type: id, subject: task, nullable: true, description: A subject that may be null. }
      uris: { list: uri, rule: acme/links, description: A list with a rule. }
      staff_refs?: { list: staff_pseudonym, description: A list of any text. }
      price?: { type: money, description: Not the kit's type in the kit's own crate. }
      booking?: { type: uuid, description: From the module of scalars. }
      dimension: dimension
      status: { type: unit_status, by: dimension, nullable: true }
      changed: { lists: [gen, async], description: Which are there. }
    at_least_one: [async, end]
    snapshot:
      description: Nothing in it is a subject.
      data:
        only?: { type: keyword, description: The one member. }
