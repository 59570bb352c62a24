// The CRF tagger (tables 6 and 7).
local paper = import 'pcmsp.libsonnet';

paper.config('synthesis_crf_tagger', paper.scibert, '+ent_f1', 30)
