"""``python -m coursework exam``."""

import re
import secrets
import shlex
from argparse import Namespace
from string import ascii_uppercase

from coursework.exam import bank, formats
from coursework.exam.formats import Item


def chapters_in(text: str, known: set[int]) -> set[int]:
    parts = [re.fullmatch(r"\s*(\d\d?)(?:[-–](\d\d?))?\s*", part) for part in text.split(",")]
    ranges = [range(int(m[1]), int(m[2] or m[1]) + 1) if m else range(0) for m in parts]
    if not all(ranges) or not (chapters := set[int]().union(*ranges)) <= known:
        raise ValueError(f"Give --chapters from 1 to {max(known)}, such as 1-7 or 1-4,6,9.")
    return chapters


def run(args: Namespace) -> str:
    out = args.out.resolve()
    if out.is_relative_to(formats.COURSE):
        raise ValueError("The course's folder gets published. Give an --out that is outside it.")
    if out.exists() and any(out.iterdir()):
        raise ValueError(f"{out} is not empty, and an exam is never overwritten. Give a new --out.")
    if not (
        0 <= args.versions <= 26 and 0 <= args.variants <= 200 and args.versions + args.variants
    ):
        raise ValueError("Give 0 to 26 --versions and 0 to 200 --variants, not both 0.")
    if not re.fullmatch(r"\d+|all", args.minutes):
        raise ValueError("Give --minutes as a whole number, or 'all'.")
    seed = (
        args.seed.read_text("utf-8-sig", "replace").strip() if args.seed else secrets.token_hex(16)
    )
    if not re.fullmatch("[0-9a-f]{32}", seed):  # a student could guess a seed such as 1
        raise ValueError(f"{args.seed} is not the seed.txt of an earlier exam.")

    public, own = [*map(bank.load, bank.FILES)], [*map(bank.load, args.add)]
    chapters = chapters_in(args.chapters, {source.chapter for source in public})
    if unknown := set(args.skip) - {source.path.stem for source in public}:
        raise ValueError(f"No question is named {min(unknown)}. A key gives each one's name.")
    left_out = {*args.skip, *(source.path.stem for source in own)}
    pool = [s for s in public if s.chapter in chapters and s.path.stem not in left_out]
    minutes = sum(s.minutes for s in pool + own) if args.minutes == "all" else int(args.minutes)
    chosen = bank.choose(pool, own, minutes, seed)

    labels = [*ascii_uppercase[: args.versions], *range(args.variants)]
    groups = [[Item(source, source.variant(seed, label)) for label in labels] for source in chosen]
    for group in groups:
        if len({item.points for item in group}) > 1 or not group[0].q.steps:
            raise ValueError(f"{group[0].source.path}: every draw needs the same number of steps.")
    options = ["--chapters", args.chapters, "--minutes", args.minutes]
    options += [
        word for name in ("skip", "add") for v in vars(args)[name] for word in (f"--{name}", str(v))
    ]
    ident = f"exam{bank.generator(seed, options, args.title).bytes(4).hex()}"
    context = {"title": args.title, "minutes": minutes, "paper": args.paper, "ident": ident}
    pages = {
        f"{folder}/{name}-{version}.pdf": formats.render(
            "paper.html", items=items, version=version, key=name == "key", **context
        )
        for version, *items in zip(labels[: args.versions], *groups, strict=False)
        for folder, name in [("papers", "version"), ("private", "key")]
    }
    files = {".gitignore": b"*\n", "private/seed.txt": f"{seed}\n".encode()}
    files["private/options.txt"] = f"{shlex.join(options)}\n".encode()
    files |= formats.pdfs(pages) if pages else {}
    if args.variants:
        online = [group[args.versions :] for group in groups]
        files["private/canvas.zip"] = formats.canvas(online, **context)
        files["private/moodle.xml"] = formats.render("moodle.xml", groups=online, **context)
    for name, content in files.items():
        (out / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (out / name).open("xb") as file:
            file.write(content)

    lines = [
        f"{g[0].points:3} points {g[0].source.minutes:3} min  {g[0].source.path.stem}"
        for g in groups
    ]
    if missed := sorted(chapters - {source.chapter for source in chosen}):
        lines.append(f"No question on these chapters fits: {', '.join(map(str, missed))}.")
    return "\n".join([*lines, f"The exam is in {out}. Only papers/ is for students' eyes."])
