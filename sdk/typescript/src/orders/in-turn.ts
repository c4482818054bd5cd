import { UnavailableError } from "../errors.js";
import { Pacer, type Patience, Standing } from "../retry.js";
import { type BatchSender, type EncodedOrder, encodeOrder, type KeyedOrder, type Placement } from "./batch.js";

/** An order that has no result yet. */
interface OpenOrder {
  index: number;
  order: EncodedOrder;
  standing: Standing;
}

/** Places orders batch after batch, so that they are decided in the order given. */
export async function placeInTurn(sender: BatchSender, orders: readonly KeyedOrder[], patience: Patience): Promise<Placement[]> {
  const results = new Array<Placement>(orders.length);
  const open = new Set<OpenOrder>();
  orders.forEach((given, index) => {
    try {
      const order = encodeOrder(given);
      open.add({ index, order, standing: new Standing("repeatable", order.key) });
    } catch (error) {
      results[index] = { error };
    }
  });

  let pacer = new Pacer(patience);
  while (open.size > 0 && !patience.signal?.aborted) {
    const batch = sender.take(open);
    const placements = await sender.send(batch.map(({ order }) => order), patience.signal);
    const openBefore = open.size;
    let failure: unknown;
    batch.forEach((each, i) => {
      const { order, error } = placements[i]!;
      if (!order) each.standing.record(error);
      if (order || each.standing.over) {
        results[each.index] = order ? { order } : { error: each.standing.error(patience.signal) };
        open.delete(each);
      } else {
        failure = error;
      }
    });
    if (open.size < openBefore) pacer = new Pacer(patience); // Progress starts the backoff, and retryForMs, afresh.
    if (failure !== undefined && !(await pacer.wait(failure))) break;
  }

  const notReached = new UnavailableError("the order was not sent, because those before it could not be placed");
  for (const { index, standing } of open) results[index] = { error: standing.error(patience.signal) ?? notReached };
  return results;
}
