import 'snowball.jsonnet'
