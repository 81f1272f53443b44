- { code: badRequest, status: 400, title: Bad Request, aliases: [invalid] }
- code: missingScope
  status: 403
  title: Missing Scope
  type: "urn:problem-type:other:scope"
  members: [{ name: scopes, type: "string[]", required: true, description: The scopes. }]
