"""A relay on loopback that delays everything, as a distant server would."""

import asyncio
import threading
import time
from contextlib import suppress


def slow_link(port, round_trip):
    """Relay to a local port for as long as this process lives. Returns the relay's own port."""

    async def carry(reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while (parcel := await queue.get())[1]:
                await asyncio.sleep(parcel[0] - time.monotonic())
                if not writer.is_closing():
                    writer.write(parcel[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(2**20):
                queue.put_nowait((time.monotonic() + round_trip / 2, data))
        queue.put_nowait((0, b""))
        await delivering

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    relay = asyncio.run_coroutine_threadsafe(asyncio.start_server(connect, "127.0.0.1", 0), loop)
    return relay.result().sockets[0].getsockname()[1]
