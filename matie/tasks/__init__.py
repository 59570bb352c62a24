"""The science, one package per task. Tasks never import each other."""
