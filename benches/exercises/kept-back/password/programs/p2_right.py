attempt = 0
while True:
    pw = input("New password: ")
    attempt += 1
    if len(pw) < 8:
        print("Too short.")
    elif not any(c.isdigit() for c in pw):
        print("It needs a digit.")
    elif pw == pw.lower():
        print("It needs a capital letter.")
    else:
        break
print(f"Password accepted on try {attempt}.")
