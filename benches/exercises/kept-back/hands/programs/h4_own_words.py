def stronger(x, y):
    return x[0] + y[0] in ("rs", "sp", "pr")

print("Let's play! Two wins are needed.")
moves = ("paper", "rock", "scissors")
human, robot, turn = 0, 0, 0
while max(human, robot) < 2:
    pick = input("Rock, paper or scissors? ")
    if pick not in moves:
        print("Invalid choice, try again.")
        continue
    other = moves[turn % 3]
    turn += 1
    print("Computer chose", other)
    if stronger(pick, other):
        human += 1
        print("Point for you!")
    elif stronger(other, pick):
        robot += 1
        print("Point for the computer!")
    else:
        print("Tie!")
    print(f"You {human}, computer {robot}")
if human == 2:
    print("Congratulations, you won the game.")
else:
    print("The computer won the game.")
