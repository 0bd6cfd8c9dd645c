// Prints a model of Pi's catalogue as JSON. catalogue.go runs it in the checkout.
import { getBuiltinModels, getBuiltinProviders } from "@earendil-works/pi-ai/providers/all";

const resolver = new URL("core/model-resolver.js", import.meta.resolve("@earendil-works/pi-coding-agent"));
const name = process.argv[2] || `anthropic/${(await import(resolver)).defaultModelPerProvider.anthropic}`;
const models = getBuiltinProviders().flatMap((provider) => getBuiltinModels(provider));
const nameOf = (model) => `${model.provider}/${model.id}`;
const found = models.find((model) => nameOf(model) === name);

if (found) {
  console.log(JSON.stringify(found));
} else {
  const like = models.map(nameOf).filter((other) => other.includes(name.split("/").at(-1)));
  const advice = like.length > 0 ? `Try ${like.slice(0, 3).join(", ")}` : "Use PROVIDER/ID, as in Pi";
  console.error(`Pi's catalogue has no such model. ${advice}`);
  process.exitCode = 1;
}
