from wce.cli import main

main()
