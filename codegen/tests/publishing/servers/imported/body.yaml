
body: { media_type: application/json, code: /error/code, detail: /error/message, instance: /error/instance, trace_id: /trace }
