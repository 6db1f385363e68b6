from xgen_web.cli import main

main()
