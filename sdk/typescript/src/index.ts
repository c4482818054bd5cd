export * from "./browser.js";
export { verifyWebhook, type WebhookHeaders, WebhookVerificationError } from "./webhooks.js";
