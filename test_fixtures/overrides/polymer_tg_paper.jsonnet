import 'polymer_tg.jsonnet'
