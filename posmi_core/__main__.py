from posmi_core.cli import main

main()
