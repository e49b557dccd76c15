// A key's overrides of one control, and the dialogs that change them.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Control, Override } from "../../../client";
import { api } from "../../api";
import { layers, overrideFacts } from "../changes/facts";
import { storedControl } from "../controls/dialogs";
import { Summary } from "../controls/summary";
import { type Attempt, Caution, Dialog } from "../dialog";
import { ChangeButton } from "../parts";
import { ending, overrideInWords } from "../sentence";
import { read, readExisting, SEEN, type Stored, type Subject, useStored } from "../stored";
import { draftOf, OverrideForm, overrideOf, withTheirs } from "./override-form";

type Layer = "temporary" | "standing";

interface About {
  of: string;
  name: string;
  control: Control;
  first: Stored<Override>;
}

export function storedOverride(key: string, name: string): Subject<Override> {
  return {
    noun: "override",
    get: (init) => api.controls.getOverrideRaw({ key, name }, init),
    facts: overrideFacts,
    events: { key, control: name, type: ["override"] },
  };
}

export function OverrideLayers({ top, control }: { top: Override; control: Control | undefined }): VNode {
  return (
    <div class="layers">
      <p>
        {top.until ? "Temporary override" : "Override"}: {overrideInWords(top, control)}, {ending(top)}.
      </p>
      {top.standing && (
        <p class="beneath">Standing override beneath it: {overrideInWords(top.standing, control)}, with no end.</p>
      )}
    </div>
  );
}

export function OverrideButtons({ of, name, top }: { of: string; name: string; top: Override | undefined }): VNode {
  const { temporary, standing } = layers(top);
  const button = (label: string, reader: typeof read, dialog: (about: About) => VNode): VNode => {
    const prepare = async (init: RequestInit): Promise<VNode> => {
      const { value: control = {} } = await readExisting(storedControl(name), init);
      return dialog({ of, name, control, first: await reader(storedOverride(of, name), init) });
    };
    return <ChangeButton label={label} subject={name} needs="operator" prepare={prepare} />;
  };
  const edit = (label: string, layer?: Layer): VNode =>
    button(label, read, (about) => <EditOverride {...about} layer={layer} />);
  const remove = (label: string, onlyTemporary: boolean): VNode =>
    button(label, readExisting, (about) => <RemoveOverride {...about} onlyTemporary={onlyTemporary} />);
  const hasBoth = temporary && standing;
  return (
    <>
      {top ? edit("Change override", temporary ? "temporary" : "standing") : edit("Override")}
      {hasBoth && edit("Change standing override", "standing")}
      {temporary && remove(hasBoth ? "Remove temporary override" : "Remove override", true)}
      {standing && remove(hasBoth ? "Remove both overrides" : "Remove override", false)}
    </>
  );
}

/** The form starts from `layer`, or else empty. */
function EditOverride({ of: key, name, control, first, layer }: About & { layer?: Layer }): VNode {
  const [stored, guard] = useStored(storedOverride(key, name), first, false);
  const ofLayer = (top: Override | undefined): Override | undefined => layer && layers(top)[layer];
  const [draft, setDraft] = useState(draftOf(ofLayer(stored)));
  const act = async (attempt: Attempt): Promise<string> => {
    const overrideRequest = overrideOf(draft, ofLayer(stored), control);
    const target = overrideRequest.until ? "temporary" : "standing";
    const replaced = target !== layer && layers(stored)[target];
    if (replaced && !attempt.accepted.has(SEEN)) {
      const words = `${overrideInWords(replaced, control)}, ${ending(replaced)}`;
      throw new Caution(SEEN, "Replace it", <p>{`This replaces the key’s ${target} override: ${words}.`}</p>);
    }
    await guard(
      attempt,
      (condition) => api.controls.putOverride({ key, name, overrideRequest, ...condition }, attempt.init),
      layer && ((theirs) => setDraft((mine) => withTheirs(ofLayer(stored), mine, ofLayer(theirs)))),
    );
    return `The key has its own limits in ${name}.`;
  };
  return (
    <Dialog title={`Override ${name}`} confirm="Save" act={act}>
      <div class="quote summary">
        <Summary control={control} />
        {stored && <OverrideLayers top={stored} control={control} />}
      </div>
      <p>
        Give <bdi class="named">{key}</bdi> limits of its own. An empty field leaves the limit that would apply without
        it.
        {stored && " An override with an end lies on top of the one without, which then returns."}
      </p>
      <OverrideForm control={control} draft={draft} onDraft={setDraft} />
    </Dialog>
  );
}

function RemoveOverride({ of: key, name, control, first, onlyTemporary }: About & { onlyTemporary: boolean }): VNode {
  const [stored, guard] = useStored(storedOverride(key, name), first, true);
  const keepsStanding = onlyTemporary && layers(stored).standing;
  const which = keepsStanding ? "temporary override" : "override";
  const act = async (attempt: Attempt): Promise<string> => {
    await guard(attempt, ({ ifMatch }) =>
      api.controls.deleteOverride({ key, name, ifMatch, temporary: onlyTemporary || undefined }, attempt.init),
    );
    return `The ${which} is removed.`;
  };
  return (
    <Dialog title={`Remove the ${which}?`} confirm="Remove" act={act}>
      <div class="quote">{stored && <OverrideLayers top={stored} control={control} />}</div>
      <p>
        <bdi class="named">{key}</bdi> will have{" "}
        {keepsStanding ? "its standing override" : `the usual limits of ${name}`} again.
      </p>
    </Dialog>
  );
}
