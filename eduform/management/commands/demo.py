from eduform.demo.seeding import demo_password, seed_demo

from .serve import Command as Serve


class Command(Serve):
    help = "Seed a demo once, print the sign-in and a student link, and serve."

    def greet(self, address: str) -> None:
        teacher, round_ = seed_demo()
        password = demo_password() if teacher.check_password(demo_password()) else "(as you changed it)"
        self.stdout.write(f"  Username:     {teacher.username}\n  Password:     {password}")
        if round_:
            self.stdout.write(f"  Student link: {address}{round_.student_path}")
