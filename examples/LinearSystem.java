// Solves a system with jblas, which knows nothing of xblas:
//
//   xblas run --profile java -cp /usr/share/java/jblas.jar LinearSystem.java
import org.jblas.DoubleMatrix;
import org.jblas.Solve;

public class LinearSystem {
    public static void main(String[] arguments) {
        int n = 500;
        DoubleMatrix a = DoubleMatrix.randn(n, n).addi(DoubleMatrix.eye(n).muli(n));
        DoubleMatrix known = DoubleMatrix.ones(n, 2);
        DoubleMatrix x = Solve.solve(a, a.mmul(known));
        System.out.printf(java.util.Locale.ROOT, "solution error %.1e%n", x.sub(known).normmax());
    }
}
