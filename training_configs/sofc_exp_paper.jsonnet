// The tagger on SOFC-Exp (table 6).
local paper = import 'pcmsp.libsonnet';

paper.transfer('sofc_exp')
