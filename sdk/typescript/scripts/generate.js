// Writes src/generated from the server's OpenAPI document. With --check, it only fails if they differ.
import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";
import { parse } from "yaml";

const HEADER = "// Generated from server/openapi.yaml by `make generate`. Do not edit.\n\n";

/** The document leaves some of their fields optional only because old events lack them. */
const COMPLETE_IN_ANSWERS = ["Order", "Item", "Refund"];

/** @typedef {Record<string, any>} Node A part of the document. */

/** @type {Node} */
const document = parse(readFileSync(new URL("../../../server/openapi.yaml", import.meta.url), "utf8"));

/** @type {{method: string, path: string, operation: Node}[]} */
const routes = Object.entries(document.paths).flatMap(([path, item]) =>
  Object.entries(item).filter(([method]) => method !== "parameters").map(([method, operation]) => ({ method, path, operation })));

/** @param {Node} node @returns {Node} */
function resolve(node) {
  const [, , kind, name] = node.$ref?.split("/") ?? [];
  return name ? document.components[kind][name] : node;
}

/** @param {Node} operation */
function takesKey(operation) {
  return (operation.parameters ?? []).map(resolve).some((/** @type {Node} */ each) => each.name === "Idempotency-Key");
}

function routeTable() {
  const rows = routes.map(({ method, path, operation }) =>
    `  ${operation.operationId}: { method: "${method.toUpperCase()}", path: "${path}", keyed: ${takesKey(operation)} },\n`);
  return `export const routes = {\n${rows.join("")}} as const;\n`;
}

/** @param {Node} schema */
function requireAll(schema) {
  if (schema.items) requireAll(schema.items);
  if (!schema.properties) return;
  schema.required = Object.keys(schema.properties);
  Object.values(schema.properties).forEach(requireAll);
}

/** Gives events their own Stored types, so that an answer's `due` is a number and never undefined. */
function separateEventsFromAnswers() {
  const { schemas } = document.components;
  const reference = new RegExp(`/schemas/(${COMPLETE_IN_ANSWERS.join("|")})"`, "g");
  const stored = (/** @type {Node} */ schema) => JSON.parse(JSON.stringify(schema).replace(reference, '/schemas/Stored$1"'));
  for (const name of ["OrderEvent", "ItemEvent"]) schemas[name] = stored(schemas[name]);
  for (const name of COMPLETE_IN_ANSWERS) {
    schemas[`Stored${name}`] = stored(schemas[name]);
    delete schemas[name].description;
    requireAll(schemas[name]);
  }
}

/** Drops examples, and spells out a bare `required` in an `allOf`, which the generator would ignore. @param {string} name @param {any} value */
function adapt(name, value) {
  if (name === "example") return undefined;
  if (name !== "allOf" || !value[1]?.required || value[1].properties) return value;
  const [base, { required }] = value;
  const { properties } = resolve(base);
  return [base, { required, properties: Object.fromEntries(required.map((/** @type {string} */ field) => [field, properties[field]])) }];
}

async function types() {
  separateEventsFromAnswers();
  for (const { operation } of routes) { // Failures are thrown, and all have one shape.
    operation.responses = Object.fromEntries(Object.entries(operation.responses).filter(([status]) => status.startsWith("2")));
  }
  const declarations = await openapiTS(JSON.parse(JSON.stringify(document, adapt)), { defaultNonNullable: false, silent: true });
  return astToString(declarations.filter((each) => ts.isInterfaceDeclaration(each) && ["components", "operations"].includes(each.name.text)));
}

function schemaNames() {
  const rows = Object.keys(document.components.schemas).map((name) => `export type ${name} = components["schemas"]["${name}"];\n`);
  return `import type { components } from "./api.js";\n\n${rows.join("")}`;
}

for (const [name, text] of Object.entries({ "routes.ts": routeTable(), "api.ts": await types(), "schemas.ts": schemaNames() })) {
  const file = new URL(`../src/generated/${name}`, import.meta.url);
  if (!process.argv.includes("--check")) {
    writeFileSync(file, HEADER + text);
  } else if (readFileSync(file, "utf8") !== HEADER + text) {
    console.error(`src/generated/${name} is stale: run \`make generate\`.`);
    process.exitCode = 1;
  }
}
