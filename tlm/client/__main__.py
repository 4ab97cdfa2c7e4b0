from tlm.client.cli import main

main()
