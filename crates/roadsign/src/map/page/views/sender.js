// One place that sends a request or a message.
import { nodePicture } from "../graph/scenes.js";
import { originsOf } from "../model/code.js";
import { data } from "../model/data.js";
import { reachOf, serviceOf } from "../model/system.js";
import { targetOf } from "../model/verdicts.js";
import { muted, section } from "../panel/elements.js";
import { excerpt } from "../panel/listing.js";
import { breadcrumbs, nodeRow, partLink } from "../panel/rows.js";
import { verdictNotice } from "./unlinked.js";

/** @import { CodeNode } from "../model/code.js" */
/** @import { View } from "./index.js" */

/**
 * @param {CodeNode} sender
 * @returns {Promise<View>}
 */
export async function senderView(sender) {
  const { protocol, host, fuzzy } = data.senders[sender.at];
  const [service, target, routes] = [serviceOf(sender.file), targetOf(sender), reachOf(sender)];
  const owners = originsOf(sender, "DECLARES_CLIENT", "DECLARES_PRODUCER");
  const content = [
    muted(
      `${protocol} sender`,
      service && [" in ", partLink(service)],
      target ? [", to ", partLink(target)] : host && `, to ${host}`,
    ),
    verdictNotice(sender),
    section("Reaches", routes, nodeRow, { first: 10, about: fuzzy && "Its name or its pattern merely fits." }),
    await excerpt("Source", sender),
    section("Sent by", owners, nodeRow),
  ];
  const picture = nodePicture("What sends it, and the routes that it reaches", sender, owners, routes);
  const pageTitle = `${sender.name} from ${sender.file.name}:${sender.line}`;
  return { title: sender.name, pageTitle, above: breadcrumbs(sender.file.path, sender), content, picture };
}
