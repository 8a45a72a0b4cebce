"""``python -m coursework exam``."""

import json
import re
import secrets
from argparse import Namespace
from string import ascii_uppercase

from coursework.exam import bank, formats


def chapters_in(text: str, known: set[int]) -> set[int]:
    parts = [re.fullmatch(r"\s*(\d\d?)(?:[-–](\d\d?))?\s*", part) for part in text.split(",")]
    ranges = [range(int(m[1]), int(m[2] or m[1]) + 1) if m else range(0) for m in parts]
    if not all(ranges) or not (chapters := set[int]().union(*ranges)) <= known:
        raise ValueError(f"Give --chapters from 1 to {max(known)}, such as 1-7 or 1-4,6,9.")
    return chapters


def run(args: Namespace) -> str:
    out, versions, variants = args.out.resolve(), args.versions, args.variants
    if out.is_relative_to(formats.COURSE):
        raise ValueError("The course's folder gets published. Give an --out that is outside it.")
    if out.exists() and any(out.iterdir()):
        raise ValueError(f"{out} is not empty, and an exam is never overwritten. Give a new --out.")
    if not (0 <= versions <= 26 and 0 <= variants <= 200 and versions + variants):
        raise ValueError("Give 0 to 26 --versions and 0 to 200 --variants, not both 0.")
    if not re.fullmatch(r"\d+|all", args.minutes):
        raise ValueError("Give --minutes as a whole number, or 'all'.")
    seed = args.seed.read_text("utf-8-sig", "ignore").strip() if args.seed else secrets.token_hex()
    if not re.fullmatch("[0-9a-f]{32,}", seed):  # a student could guess a seed such as 1
        raise ValueError(f"{args.seed} is not the seed.txt of an earlier exam.")

    public, own = [*map(bank.load, bank.FILES)], [*map(bank.load, args.add)]
    chapters = chapters_in(args.chapters, {source.chapter for source in public})
    if unknown := set(args.skip) - {source.path.stem for source in public}:
        raise ValueError(f"No question is named {min(unknown)}. A key gives each one's name.")
    left_out = {*args.skip, *(source.path.stem for source in own)}
    pool = [s for s in public if s.chapter in chapters and s.path.stem not in left_out]
    minutes = sum(s.minutes for s in pool + own) if args.minutes == "all" else int(args.minutes)
    chosen = bank.choose(pool, own, minutes, seed)

    labels = [*ascii_uppercase[:versions], *range(variants)]
    groups = [[formats.Item(s, q) for q in s.variants(seed, labels)] for s in chosen]
    names = [source.path.stem for source in chosen]
    ident = f"exam{bank.generator(seed, names).bytes(4).hex()}"  # an LMS replaces a known one
    context = {"title": args.title, "minutes": minutes, "paper": args.paper, "ident": ident}
    files = {".gitignore": b"*\n", "private/seed.txt": f"{seed}\n".encode()}
    files["private/options.json"] = json.dumps(vars(args), default=str, indent=1).encode()
    if versions:
        files |= formats.pdfs({labels[v]: [g[v] for g in groups] for v in range(versions)}, context)
    if variants:
        context["groups"] = online = [group[versions:] for group in groups]
        files["private/canvas.zip"] = formats.canvas(online, ident, context)
        files["private/moodle.xml"] = formats.render("moodle.xml", context)
    for name, content in files.items():
        (out / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (out / name).open("xb") as file:
            file.write(content)

    lines = [f"{number:2}. {name}" for number, name in enumerate(names, 1)]
    if missed := sorted(chapters - {source.chapter for source in chosen}):
        lines.append(f"Chapters left with no question: {', '.join(map(str, missed))}.")
    return "\n".join([*lines, f"The exam is in {out}. Students must not see its private folder."])
