// PURE's span model (table 6).
local paper = import 'pcmsp.libsonnet';

paper.config('synthesis_span_tagger', paper.matbert, '+ent_f1', 50)
