// Starts Swagger UI on the service's contract, with the plugins beside this file.
import { accessibility } from "./accessibility.js";
import { curl } from "./curl.js";
import { exactText } from "./exact-text.js";
import { execute } from "./execute.js";
import { roles } from "./roles.js";
import { sampleStreams, streamNote } from "./stream.js";

/** @import { Plugin, Request } from "./swagger" */

/**
 * Names the tab after the service, and sends requests to where the page came from, which may be under a path prefix.
 * @type {Plugin}
 */
const thisService = () => ({
  statePlugins: {
    spec: {
      wrapActions: {
        updateJsonSpec: (update) => (contract) => {
          document.title = `${contract.info.title} API`;
          const url = new URL("..", location.href).href.replace(/\/$/, "");
          return update({ ...contract, servers: [{ url }] });
        },
      },
    },
  },
});

/**
 * Swagger UI puts the scheme before a token that was pasted with one, and people copy its curl command.
 * @type {(request: Request) => Request}
 */
function withOneScheme(request) {
  const { Authorization: given } = request.headers;
  if (given) request.headers.Authorization = given.replace(/^Bearer\s+bearer\s+/i, "Bearer ");
  return request;
}

window.SwaggerUIBundle({
  url: "../openapi.json",
  dom_id: "#swagger-ui",
  // The default validator is a service on the internet.
  validatorUrl: "none",
  deepLinking: true,
  displayRequestDuration: true,
  // The default theme's numbers have too little contrast.
  syntaxHighlight: { theme: "tomorrow-night" },
  requestInterceptor: (/** @type {Request} */ request) => sampleStreams(withOneScheme(request)),
  plugins: [thisService, exactText, execute, curl, roles, streamNote, accessibility],
});
