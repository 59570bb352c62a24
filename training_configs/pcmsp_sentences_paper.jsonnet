// The synthesis-sentence classifier (table 5).
local paper = import 'pcmsp.libsonnet';

paper.config('synthesis_sentence_classifier', paper.matbert, '+sentence_f1', 10)
