// The tagger on MSPT (table 6).
local paper = import 'pcmsp.libsonnet';

paper.transfer('mspt')
