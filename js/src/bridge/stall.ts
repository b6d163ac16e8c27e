import type { Model } from "./model";

/** The private parts of ipywidgets' model, which a host with a model of its own lacks. */
interface Listener {
  _handle_comm_msg?(message: unknown): Promise<void>;
  comm?: { on_msg(handler: unknown): void; send(data: unknown, callbacks: unknown): void };
}

const NO_MESSAGE = { content: { data: { method: "none" } } };

/**
 * If a script takes over two seconds to load, as in any stall of the browser, anywidget drops all that Python
 * sends to its model from then on. Then this passes the messages to the base class, and asks for what was lost.
 */
export async function recoverFromStall(model: Model): Promise<void> {
  const listener = (await model.widget_manager?.get_model(model.get("_id") as string)) as
    | Listener
    | undefined;
  try {
    await listener?._handle_comm_msg?.(NO_MESSAGE);
  } catch {
    const base: Listener = Object.getPrototypeOf(Object.getPrototypeOf(listener));
    listener?.comm?.on_msg(base._handle_comm_msg?.bind(listener));
    listener?.comm?.send({ method: "request_state" }, {});
  }
}
