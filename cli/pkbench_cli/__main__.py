from pkbench_cli.main import app

app(prog_name="pkbench")
