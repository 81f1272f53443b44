- code: 21211
  title: Invalid number
  aliases: [211]
  members: [{ name: digits, type: integer, required: true, description: How many there were. }]
- { code: 0, detail_hint: Nothing is known., status: [400, 409] }
- { code: -32600, title: Invalid request, status: 400, members: [{ name: id, type: string, description: Its id. }] }
- { code: 404, title: Gone, retired: 1.0.0, replaced_by: 0 }
