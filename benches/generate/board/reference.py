LINES = ["123", "456", "789", "147", "258", "369", "159", "357"]
board = dict.fromkeys("123456789", ".")
player, other = "X", "O"
while True:
    square = input(f"{player}, your square: ")
    if board.get(square) != ".":
        print("Not a free square.")
        continue
    board[square] = player
    for row in LINES[:3]:
        print(*(board[place] for place in row))
    if any(all(board[place] == player for place in line) for line in LINES):
        print(player, "wins.")
        break
    if "." not in board.values():
        print("A draw.")
        break
    player, other = other, player
