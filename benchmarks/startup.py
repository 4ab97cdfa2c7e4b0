"""The time from launch to the first reply, and the memory at rest."""

from statistics import median

from benchmarks.rig import serving

LAUNCHES = 10


def main() -> None:
    seconds, megabytes = [], []
    for _ in range(LAUNCHES):
        with serving() as server:
            seconds.append(server.seconds_to_serve)
            megabytes.append(server.megabytes())
    print(f"First reply: median {median(seconds):.2f} s, worst {max(seconds):.2f} s")
    print(f"At rest: {max(megabytes):.0f} MB")


if __name__ == "__main__":
    main()
