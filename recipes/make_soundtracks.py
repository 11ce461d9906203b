"""Make a dataset with synthetic music and speech from the dances and gestures of a prepared dataset."""

from motionupg.apps.cli import one_line_errors
from motionupg.data.soundtracks import make_soundtracks
from motionupg.formats.flags import Parser


def main() -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("dataset", help="a prepared dataset with captions")
    parser.add_argument("-o", "--out", required=True, metavar="DIR", help="an older dataset there is replaced")
    parser.add_argument("--music", type=int, default=3000, help="clips with music (default: %(default)s)")
    parser.add_argument("--speech", type=int, default=2000, help="clips with speech (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="processes (default: one for each core)")
    args = parser.parse_args()
    print(make_soundtracks(**vars(args)))
    print(f"\nWrote {args.out}")


if __name__ == "__main__":
    with one_line_errors():
        main()
