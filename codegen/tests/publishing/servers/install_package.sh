#!/usr/bin/env bash
# Packs generated/typescript, and unpacks it in app/ beside the frameworks that are in the folder of tools, $1.
set -euo pipefail
mkdir -p app/node_modules/@shop/errors
PATH=$1/node_modules/.bin:$PATH npm pack --silent ./generated/typescript
tar -xzf shop-errors-*.tgz -C app/node_modules/@shop/errors --strip-components 1
ln -s "$1/web/node_modules" node_modules
