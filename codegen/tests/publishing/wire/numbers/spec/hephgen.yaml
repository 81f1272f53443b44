# Codes that are numbers, in a nested body, with no areas and any number of statuses.
prefix: NUMBERS
type_base: https://numbers.example/docs/errors/
version: 1.0.0
code_pattern: "-?[0-9]+"
body: { media_type: application/json, code: /error/code, detail: /error/message, status: /status, type: /error/more/url }
