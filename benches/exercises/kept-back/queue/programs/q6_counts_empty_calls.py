def main():
    room = []
    counter = 0
    print("Commands: join, next, show, end")
    while True:
        text = input("Command: ")
        if text == "join":
            if len(room) < 3:
                new = input("Name: ")
                room.append(new)
                print(f"{new} is number {len(room)} in the queue.")
            else:
                print("The room is full.")
        elif text == "next":
            counter += 1
            try:
                print(f"Now serving {room[0]}.")
                room = room[1:]
            except IndexError:
                print("Nobody is waiting.")
        elif text == "show":
            if room:
                print("Waiting:", ", ".join(room))
            else:
                print("Nobody is waiting.")
        elif text == "end":
            print("Customers served:", counter)
            return
        else:
            print("Unknown command.")

main()
