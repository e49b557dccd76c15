// Leaves validation to the server, whose messages say what to send. Swagger UI's own show a raw pattern, or no words.

/** @import { ExecuteProps, Plugin } from "./swagger" */

/**
 * What would keep the request from being sent, or send it to another resource than was meant.
 * @type {(props: ExecuteProps) => string[]}
 */
function faultsOf({ operation, path, method, specSelectors, oas3Selectors }) {
  const { parameters = [] } = specSelectors.operationWithMeta(path, method).toJS();
  const faults = parameters.flatMap(({ name, in: place, required, value }) => {
    if (required && !value) return `Fill in ${name}.`;
    if (place === "path" && /^\.\.?$/.test(String(value)))
      return `A browser cannot send ${value} as ${name}: use curl.`;
    const [escaped] = (place === "path" && /%[\da-f]{2}/i.exec(String(value))) || [];
    if (!escaped) return [];
    return `Type ${name} as it is, without ${escaped}: this page encodes it. If it really has a %, use curl.`;
  });
  const isEmpty = !String(oas3Selectors.requestBodyValue(path, method) ?? "").trim();
  const needsBody = operation.getIn(["requestBody", "required"]);
  return needsBody && isEmpty ? [...faults, "The request body is empty. Type one, or choose an example."] : faults;
}

/** @type {Plugin} */
export const execute = ({ React: { createElement, Fragment, useState } }) => ({
  components: {
    execute: (props) => {
      const { operation, path, method, specActions, onExecute, disabled } = props;
      const [faults, setFaults] = useState("");
      const onClick = () => {
        const found = faultsOf(props).join(" ");
        setFaults(found);
        if (found) return;
        onExecute?.();
        specActions.execute({ operation, path, method });
      };
      return createElement(
        Fragment,
        null,
        faults && createElement("p", { className: "request-faults", role: "alert" }, faults),
        createElement("button", { className: "btn execute opblock-control__btn", onClick, disabled }, "Execute"),
      );
    },
  },
});
