#!/usr/bin/env bash
# Lints api.yaml and the components, generates a Go client from them, and decodes with it. $1 is the folder of tools.
set -euo pipefail
PATH=$1/go/bin:$1/web/node_modules/.bin:$1/web/python/bin:$PATH
export REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true GOTOOLCHAIN=local GOPROXY=off

redocly lint --format summary api.yaml generated/openapi/components.yaml

# Without that property, the client needs a module from the network.
openapi-generator-cli generate -g go -i api.yaml -o client \
  --additional-properties useOneOfDiscriminatorLookup=true --global-property apiDocs=false,modelDocs=false,apiTests=false >generator.log
if grep ERROR generator.log; then exit 1; fi
cp "$(dirname "$0")/openapi_client_test.go" client/
cd client
go test .
