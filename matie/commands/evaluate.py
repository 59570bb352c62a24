"""`evaluate`."""

import argparse
import json

from matie.commands.lines import output_file, prediction_line, validation_reader
from matie.config import ConfigError
from matie.core import Paper, load_archive
from matie.core.model import mistakes, score


def run(args: argparse.Namespace) -> int:
    archive = load_archive(args.archive, args.overrides)
    paths = args.data.split(",")
    instances = validation_reader(archive).read(paths)
    if not instances:
        raise ConfigError(f"{args.data} holds no instances.")
    papers = [Paper(instance.document) for instance in instances]
    predictions = [
        prediction
        for start in range(0, len(papers), args.batch_size)
        for prediction in archive.model.predict(papers[start : start + args.batch_size])
    ]
    figures = json.dumps(score(archive.model, instances, predictions), indent=2)
    print(figures)
    with output_file(args.output_file, args.archive, *paths) as out:
        if out:
            out.write(figures + "\n")
    with output_file(args.predictions_output_file, args.archive, *paths) as out:
        if out:
            out.writelines(prediction_line(archive.model, p) for p in predictions)
    with output_file(args.errors_output_file, args.archive, *paths) as out:
        if out:
            found = mistakes(archive.model, instances, predictions)
            out.writelines(mistake.model_dump_json() + "\n" for mistake in found)
    return 0
