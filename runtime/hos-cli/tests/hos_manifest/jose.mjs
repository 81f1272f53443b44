// The other side of the signatures: `node jose.mjs TOOLS sign ALG` or `node jose.mjs TOOLS verify`, in a folder with
// the files. It uses npm's jose and canonicalize, and none of our code.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [tools, command, alg] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(createRequire(`${tools}/`).resolve(name)));
const jose = await load("jose");
const { default: canonicalize } = await load("canonicalize");

const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const payload = new TextEncoder().encode(canonicalize(json("manifest.json")));

if (command === "sign") {
  const { publicKey, privateKey } = await jose.generateKeyPair(alg, { extractable: true });
  const iat = Math.floor(Date.now() / 1000);
  const signer = new jose.FlattenedSign(payload).setProtectedHeader({ alg, kid: "theirs", iat, exp: iat + 600 });
  const jws = await signer.sign(privateKey);
  writeFileSync("manifest.jws", `${jws.protected}..${jws.signature}\n`);
  writeFileSync("jwks.json", JSON.stringify({ keys: [{ ...(await jose.exportJWK(publicKey)), kid: "theirs" }] }));
  writeFileSync("theirs.key", JSON.stringify({ ...(await jose.exportJWK(privateKey)), kid: "theirs" }));
} else {
  const [header, , signature] = readFileSync("manifest.jws", "utf8").trim().split(".");
  const jws = { protected: header, payload: jose.base64url.encode(payload), signature };
  await jose.flattenedVerify(jws, jose.createLocalJWKSet(json("jwks.json")));
  console.log(await jose.calculateJwkThumbprint(json("jwks.json").keys[0]));
}
