// Talks to Python.

async function answer(path, query, options) {
  const search = query ? `?${new URLSearchParams({ q: JSON.stringify(query) })}` : "";
  const response = await fetch(path + search, options).catch(() => {
    throw new Error("The eegcp server does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const getJson = async (path, query) => (await answer(path, query)).json();

export const postJson = async (path, query) =>
  (await answer(path, null, { method: "POST", body: JSON.stringify(query), keepalive: true })).json();

export async function getFile(path) {
  const response = await answer(path);
  const [, name] = response.headers.get("Content-Disposition").split("utf-8''");
  return { blob: await response.blob(), name: decodeURIComponent(name) };
}

const ARRAYS = { uint8: Uint8Array, float32: Float32Array };

/** An answer made by `packed` in api/wire.py: JSON whose arrays follow it as bytes. */
export async function getPacked(path, query) {
  const buffer = await (await answer(path, query)).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) =>
    value?.dtype ? new ARRAYS[value.dtype](buffer, 4 + length + value.offset, value.size) : value,
  );
}

/** Wraps an async task so that one runs at a time, and calls made meanwhile become one more run. */
export function latestOnly(task) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
