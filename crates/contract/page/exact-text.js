// Keeps examples and responses as they were written. Swagger UI would parse them and print them again, which rounds
// amounts to floats and puts NDJSON in quotes.

/** @import { Plugin } from "./swagger" */

/** One JSON value, unlike `application/x-ndjson` or `application/json-lines`. */
const JSON_TYPE = /[/+]json\s*(;|$)/i;
/** A string, an empty object or array, a punctuation mark, or any other value. */
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Colouring more than this freezes the tab for seconds. */
const MOST_COLOURED_CHARS = 50_000;

/**
 * Changes only the white space between the tokens.
 * @param {string} json
 * @returns {string}
 */
function indented(json) {
  let depth = 0;
  /** @type {(change: number) => string} */
  const newLine = (change) => {
    depth += change;
    return `\n${"  ".repeat(depth)}`;
  };
  const pieces = (json.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    return token === ":" ? ": " : token;
  });
  return pieces.join("");
}

/** @type {(text: string) => boolean} */
function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** @type {Plugin} */
export const exactText = ({ React, getComponent }) => ({
  afterLoad({ fn }) {
    const sample = fn.getSampleSchema;
    fn.getSampleSchema = (schema, mediaType = "", options, example) => {
      if (JSON_TYPE.test(mediaType)) return sample(schema, mediaType, options, example);
      if (typeof example === "string") return example;
      // Swagger UI quotes a string under any media type that has "json" in its name.
      return sample(schema, mediaType.includes("json") ? "text/plain" : mediaType, options, example);
    };
  },
  wrapComponents: {
    SyntaxHighlighter: (Original) => (props) =>
      String(props.children).length > MOST_COLOURED_CHARS
        ? React.createElement("pre", { className: props.className }, props.children)
        : React.createElement(Original, props),
    responseBody: (Original) => (props) => {
      const { content, contentType = "" } = props;
      if (typeof content !== "string" || !JSON_TYPE.test(contentType) || !isJson(content)) {
        return React.createElement(Original, props);
      }
      const options = { language: "json", canCopy: true, downloadable: true, fileName: "response.json" };
      return React.createElement(getComponent("HighlightCode", true), options, indented(content));
    },
  },
});
