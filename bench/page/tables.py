"""Each table of docs/performance.md, measured. The page names a table in a comment on the line above it."""

import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

from runner import OPENARENA, Result, Runner, Unavailable, median, peer_file, pick

Rows = list[Sequence[object]]

MAPS = ("oa_dm4", "oa_spirit3", "oacmpctf3")
# Our eye and angles, then what puts ioquake3's eye there.
VIEWS = {
    "oa_dm4": ("762 -176 51 0 180", "784 -176 24 180"),
    "oa_spirit3": ("-80 1264 -53 0 0", "-96 1264 -80 0"),
    "oacmpctf3": ("-2857 768 59 0 0", "-2880 768 32 0"),
}
# Millions a second. The page says how they were measured.
PEER_TRACES = {"move": (2.93, 1.56, 0.69), "ray": (1.16, 0.40, 0.20)}


def figure(value: float, digits: int = 2) -> str:
    """Whole from 10 up, and below that to so many significant digits."""
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:#.{digits}g}"


def figures(result: Result, *keys: str) -> str:
    return ", ".join(figure(result[key]) for key in keys)


def server_against_peer(runner: Runner) -> Rows:
    peer = peer_file("ioq3-server-cost")
    theirs: list[Result] = []
    ours: list[Result] = []
    for _ in range(3):
        theirs += runner.run(peer, "oacmpctf3", 63, 6)
        ours += runner.on_map("server", "oacmpctf3", 63, 6)
    rows: Rows = [["oacmpctf3, 63 clients", "Flywheel, 64 Hz", "ioquake3, 66.7 Hz", "Ratio"]]
    for label, key, unit in (
        ("CPU, ms a second", "cpu_ms_per_s", 1),
        ("kB a second to each client", "down_bytes_per_s", 1000),
        ("kB a second from each client", "up_bytes_per_s", 1000),
        ("Resident memory, MiB", "rss_mib", 1),
    ):
        own, other = median(ours, key) / unit, median(theirs, key) / unit
        rows.append([label, figure(own), figure(other), figure(own / other)])
    return rows


def server_at_scale(runner: Runner) -> Rows:
    rows: Rows = [
        ["Clients", "Tick rate", "Share of a core", "Tick, ms: median, 99th", "Interval, ms", "MiB"]
        + ["kB/s to each", "Snapshots a second", "Players seen"]
    ]
    for clients, rate in ((256, 64), (256, 128), (512, 64)):
        (r,) = runner.on_map("server", "oacmpctf3", clients, 8, "--tickrate", rate)
        rows.append(
            [clients, rate, f"{r['cpu_ms_per_s'] / 1000:.0%}", f"{r['tick_ms_p50']:.1f}, {r['tick_ms_p99']:.1f}"]
            + [f"{r['tick_ms']:.1f}", figure(r["rss_mib"]), figure(r["down_bytes_per_s"] / 1000)]
            + [figure(r["snapshots_per_s"]), figure(r["players_seen"])]
        )
    return rows


def empty_server(runner: Runner) -> Rows:
    results = runner.bench("idle", "arena")
    asleep, awake = pick(results, hibernating=True), pick(results, hibernating=False)
    pacing, bans = pick(results, bench="pacing"), pick(results, bench="bans")
    return [
        ["On `arena`, with nobody connected", ""],
        [
            "Share of a core over 10 s: hibernating, and ticking",
            f"{asleep['core_percent']:.2f}%, {awake['core_percent']:.2f}%",
        ],
        ["Resident memory, MiB", figure(asleep["resident_mib"])],
        [
            "A tick starts off its time by, µs: median, 99th, most",
            ", ".join(str(pacing[f"jitter_us_{k}"]) for k in ("p50", "p99", "max")),
        ],
        [f"{bans['bans']:,} bans: loading, ms; a lookup, ns", f"{bans['load_ms']}; {bans['lookup_ns']}"],
        ["The longest frame while those are saved, ms of CPU", figure(bans["frame_cpu_ms_max"])],
    ]


def floods(runner: Runner) -> Rows:
    quiet, outside = runner.bench("flood", "arena", 64, 5)
    _, inside = runner.bench("flood", "--insider", "arena", 64, 5)
    rows: Rows = [
        ["64 players on `arena`", "Flood, datagrams a second", "Tick, ms: median, 99th, most"]
        + ["Snapshots a second", "Share of players' packets taken"]
    ]
    for label, r in (("No flood", quiet), ("From strangers", outside), ("Half from a player", inside)):
        rows.append(
            [
                label,
                f"{r.get('flood_datagrams_per_s', 0):,.0f}",
                figures(r, "tick_ms_p50", "tick_ms_p99", "tick_ms_max"),
            ]
            + [figure(r["snapshots_per_s"]), f"{r['packets_taken_per_s'] / r['packets_sent_per_s']:.0%}"]
        )
    return rows


def traces(runner: Runner) -> Rows:
    workload = peer_file("traces/workload")
    results = [result for name in MAPS for result in runner.on_map("trace", name, workload)]
    rows: Rows = [["", *MAPS, "Against ioquake3"]]
    for kind, label in (("move", "Hull moves"), ("ray", "Rays")):
        for path, path_label in (("avx2", "AVX2"), ("portable", "portable")):
            speeds = [r["millions_per_second"] for r in results if r["kind"] == kind and r["path"] == path]
            if speeds:
                ratio = geometric_mean(speeds) / geometric_mean(PEER_TRACES[kind])
                rows.append([f"{label}, {path_label}", *map(figure, speeds), f"{ratio:.1f} ×"])
        rows.append([f"{label}, ioquake3", *map(figure, PEER_TRACES[kind]), ""])
    return rows


def movement(runner: Runner) -> Rows:
    results = runner.on_map("move", *MAPS)
    return [
        ["64 players running, weaving and jumping", *MAPS],
        ["Million commands a second", *(figure(r["commands_per_s"] / 1e6) for r in results)],
        ["Traces a command", *(figure(r["traces_per_command"]) for r in results)],
    ]


def client_against_peer(runner: Runner) -> Rows:
    peer = peer_file("ioq3-client-cost")
    pairs: list[tuple[Result, Result]] = []
    # The peer draws to an Xvfb, so we do.
    with subprocess.Popen(
        "Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as display:
        try:
            assert display.stdout
            screen = {"SDL_VIDEODRIVER": "x11", "DISPLAY": f":{int(display.stdout.readline())}"}
            for name, (eye, peer_view) in VIEWS.items():
                (theirs,) = runner.run(peer, name, "opengl1", 3, *peer_view.split())
                starts = [runner.on_map("load", name, **screen)[0] for _ in range(3)]
                (ours,) = runner.on_map("frame", name, *eye.split(), **screen)
                pairs.append(({**ours, "load_s": median(starts, "start_to_first_frame_ms") / 1000}, theirs))
        finally:
            display.terminate()
    rows: Rows = [["Flywheel / ioquake3", *MAPS, "Ratio"]]
    for label, key in (
        ("Start to first frame, s", "load_s"),
        ("Frame, ms", "frame_ms_median"),
        ("Resident memory, MiB", "rss_mib"),
    ):
        cells = [f"{figure(ours[key])} / {figure(theirs[key])}" for ours, theirs in pairs]
        rows.append([label, *cells, figure(geometric_mean(ours[key] / theirs[key] for ours, theirs in pairs))])
    return rows


def match_on_a_gpu(runner: Runner) -> Rows:
    (probe,) = runner.on_map("frame", "oacmpctf3", "--frames", 1)
    if "llvmpipe" in probe["gl"]:
        raise Unavailable("there is no GPU")
    results = [runner.on_map("match", "oacmpctf3", 16, 32, *setting)[0] for setting in (("+mat_antialias", 0), ())]
    rows: Rows = [
        [f"{probe['gl'].split('/')[0]}: mean / median / 99th, ms", "`mat_antialias 0`", "The default, 4 samples"]
    ]
    for label, key in (
        ("A frame, overlapping", "frame"),
        ("A frame, in series", "serial"),
        ("The GPU", "gpu"),
        ("The CPU, all of the frame", "cpu"),
    ):
        rows.append(
            [label, *(" / ".join(f"{r[f'{key}_ms_{k}']:.2f}" for k in ("mean", "median", "p99")) for r in results)]
        )
    drawing = (f"{r['render.start'] + r['render.view']:.2f}" for r in results)
    return [*rows, ["Of that, the scene, the HUD and OpenGL calls (mean)", *drawing]]


def props(runner: Runner) -> Rows:
    rows: Rows = [["Scene", "Props", "Mean tick, ms", "99th percentile", "Share of a tick"]]
    for scene, label in (
        ("tumbling", "crates, barrels and balls, each thrown once a second, with a client"),
        ("stacks", "five crates high, woken as soon as they sleep"),
        ("heap", "the mixed ones in a pit, eight deep, each nudged once a second"),
        ("sleeping", "the same stacks"),
        ("sleeping_watched", "with a client"),
    ):
        r = pick(runner.once("props"), scene=scene)
        rows.append(
            [f"`{scene}`: {label}", f"{r['props']:,} {'awake' if r['awake'] >= 1 else 'asleep'}"]
            + [figure(r["tick_ms"]), figure(r["tick_p99_ms"]), f"{figure(100 * r['share_of_tick'])}%"]
        )
    return rows


def props_on_a_client(runner: Runner) -> Rows:
    rows: Rows = [
        [
            "Scene",
            "`rate`",
            "kB/s",
            "Missing",
            "Drawn late by, ms (median, 99th)",
            "Off its path by, units (99th, most)",
        ]
    ]
    for scene in ("tumbling", "tumbling_capped"):
        r = pick(runner.once("props"), scene=scene)
        rows.append(
            [f"`{scene}`", f"{r['rate']:,}", figure(r["kb_per_second"]), r["missing"]]
            + [figures(r, "lag_ms", "lag_p99_ms"), figures(r, "off_path_p99", "off_path_most")]
        )
    return rows


def streaming(runner: Runner) -> Rows:
    (r,) = runner.bench("stream")
    return [
        ["", "Streamed", "Uncut"],
        ["Units a second; frames", f"{r['speed']}; {r['frames']:,}", ""],
        [
            "Streaming a frame, ms: median, 99th, most",
            figures(r, "stream_cpu_ms_p50", "stream_cpu_ms_p99", "stream_cpu_ms_max"),
            "",
        ],
        ["Frames that waited", r["frames_that_waited"], ""],
        ["The teleport's frame, and the jump's, ms", figures(r, "teleport_ms", "cut_ms"), ""],
        ["Peak GPU memory, MiB", figure(r["peak_gpu_mib"]), figure(r["whole_gpu_mib"])],
        ["Draw calls, mean of 64 views", figure(r["draw_calls"]), figure(r["whole_draw_calls"])],
        ["Renderer's load and first frame, ms", figure(r["load_ms"]), figure(r["whole_load_ms"])],
    ]


def baking(runner: Runner) -> Rows:
    pack = OPENARENA / "z_oacmp-volume1-v3.pk3"
    if not pack.is_file():
        raise Unavailable("OpenArena's community map pack is not installed")
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(pack) as archive:
        archive.extract("sources/maps/oacmpdm5.map", folder)
        (r,) = runner.on_map("bake", "--content", Path(folder) / "sources", "oacmpdm5.map")
    return [
        [f"{r['texels']:,} texels and {r['probes']:,} probes, on {r['threads']} threads", "Seconds", "Of CPU"],
        ["Direct light", figure(r["direct_s"]), figure(r["direct_cpu_s"])],
        ["The finished bake", figure(r["finished_s"]), figure(r["finished_cpu_s"])],
    ]


def threads(runner: Runner) -> Rows:
    results = runner.on_map("threads", "oa_dm4", 511, LP_NUM_THREADS="0")
    return [
        ["`host_thread_mode`", 0, 1],
        ["Frame, ms", *(figure(r["frame_ms_median"], 3) for r in results)],
        ["Of that, drawing", *(figure(r["draw_ms_median"], 3) for r in results)],
    ]


def idle_entities(runner: Runner) -> Rows:
    results = [r for r in runner.once("entities") if r["case"] == "idle"]
    return [
        ["Idle entities, a fifth of them doors and triggers around a running player"]
        + [f"{r['entities']:,}" for r in results],
        ["A frame of one tick, µs", *(figure(r["tick_us"]) for r in results)],
    ]


def entity_events(runner: Runner) -> Rows:
    rows: Rows = [["Entities", *(f"{r['entities']:,}" for r in runner.once("entities") if r["case"] == "events")]]
    for case, label in (("events", "every tick"), ("scattered_events", "scattered delays")):
        speeds = [figure(r["million_events_per_s"]) for r in runner.once("entities") if r["case"] == case]
        rows.append([f"Million events a second, {label}", *speeds])
    return rows


TABLES: dict[str, Callable[[Runner], Rows]] = {
    table.__name__: table
    for table in (
        server_against_peer,
        server_at_scale,
        empty_server,
        floods,
        traces,
        movement,
        client_against_peer,
        match_on_a_gpu,
        props,
        props_on_a_client,
        streaming,
        baking,
        threads,
        idle_entities,
        entity_events,
    )
}
